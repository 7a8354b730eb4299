export type { OtherHost } from "./build/hosts/manifest.ts";
export { isRegistered, placeOf, type Registration, register, unregister } from "./build/hosts/register.ts";

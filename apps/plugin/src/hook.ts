import { serve } from "@reflexkit/hook-sdk/node";
import { plugin } from "./plugin.ts";

await serve(plugin);

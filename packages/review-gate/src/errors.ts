/** A request that cannot be met, such as a bad setting, an unknown branch or a failed git command. */
export class GateError extends Error {
  override name = "GateError";
}

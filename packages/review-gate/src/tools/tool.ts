/** A read-only function that the reviewer's model may call. If `run` throws, the review must fail. */
export interface Tool {
  name: string;
  description: string;
  /** The JSON Schema of the input. The model may not keep to it. */
  parameters: { type: "object"; [keyword: string]: unknown };
  run(input: Record<string, unknown>): Promise<string>;
}

/** What a tool finds, line by line. The lines are taken only as far as there is room for them. */
export interface Lookup extends Omit<Tool, "run"> {
  lines(input: Record<string, unknown>): AsyncIterable<string>;
  /** How the model gets what did not fit. */
  whenCut: string;
}

export const said = (content) => ({ type: "user", message: { role: "user", content } });

export const toolUse = (id) => ({
  type: "assistant",
  message: { role: "assistant", content: [{ type: "tool_use", id, name: "Bash", input: { command: "ls" } }] },
});

export const result = (id, text) => said([{ type: "tool_result", tool_use_id: id, content: [{ type: "text", text }] }]);

export const toLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export async function collect(entries) {
  const all = [];
  for await (const entry of entries) all.push(entry);
  return all;
}

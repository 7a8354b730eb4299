import { guardCalls, tellFaultOnce } from "@reflexkit/guard";
import { createHooks } from "@reflexkit/hook-sdk";
import { serve } from "@reflexkit/hook-sdk/node";
import { openProject, reviewWarnings } from "@reflexkit/project";

// This runs inside Claude Code, so nothing here may import a `node:` module.
await serve(createHooks({ onFault: tellFaultOnce }).mount(guardCalls({ open: openProject, messages: reviewWarnings })));

import { createHooks } from "@reflexkit/hook-sdk";
import { serve } from "@reflexkit/hook-sdk/node";
import { guardHooks } from "./guard/hooks.ts";
import { tellFaultOnce } from "./notices.ts";
import { openProject } from "./project.ts";

// Built twice: as the mod, and as the command that stands in for it. So nothing here may import a `node:` module.
await serve(createHooks({ onFault: tellFaultOnce }).mount(guardHooks({ openProject })));

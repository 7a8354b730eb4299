import { guardCalls, guardPrompts, tellFaultOnce } from "@reflexkit/guard";
import { createHooks } from "@reflexkit/hook-sdk";
import { serve } from "@reflexkit/hook-sdk/node";
import { guardOptions } from "@reflexkit/project/node";

// This program runs around every tool call, so it has no other feature to load.
await serve(createHooks({ onFault: tellFaultOnce }).mount(guardCalls(guardOptions)).mount(guardPrompts(guardOptions)));

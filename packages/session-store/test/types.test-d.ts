import { expectTypeOf } from "vitest";
import * as z from "zod/mini";
import { createMemoryStore, type Log, type Table, type Value } from "../src/index.ts";

const scope = createMemoryStore().user();
const edit = z.object({ file: z.string() });

expectTypeOf(scope.log("a", { schema: edit })).toEqualTypeOf<Log<{ file: string }>>();
expectTypeOf(scope.log("a")).toEqualTypeOf<Log<unknown>>();
expectTypeOf(scope.table("a", { schema: (data) => typeof data === "string" })).toEqualTypeOf<Table<string>>();
expectTypeOf(scope.table<number>("a").update((entries) => entries.has("a"))).toEqualTypeOf<Promise<boolean>>();
expectTypeOf(scope.value("a", { initial: 0 })).toEqualTypeOf<Value<number>>();
expectTypeOf(scope.value("a", { initial: [], schema: z.array(edit) })).toEqualTypeOf<Value<{ file: string }[]>>();

// @ts-expect-error The record does not fit the schema.
scope.log("a", { schema: edit }).append({ file: 1 });
// @ts-expect-error The initial value does not fit the schema.
scope.value("a", { initial: "", schema: z.number() });

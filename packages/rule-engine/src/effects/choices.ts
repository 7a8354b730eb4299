import type { Budget } from "./limits.ts";
import { EITHER, GAP, OR, UNKNOWN } from "./placeholders.ts";

/** One value that may be any of these. Past `most` of them, those in the middle become unknown. */
export function either(values: readonly string[], budget: Budget, most = Infinity): string {
  const options = [...new Set(values.flatMap((value) => variants(value, budget)))];
  if (options.length > most) options.splice(most / 2, options.length - most, UNKNOWN);
  return options.length > 1 ? EITHER + options.join(OR) + EITHER : (options[0] ?? "");
}

/** The texts that `text` may be. The nth takes the nth value of every choice, so their number never multiplies. */
export function variants(text: string, budget: Budget): string[] {
  if (!text.includes(EITHER)) return [text];
  const choices = text.split(EITHER).map((part) => part.split(OR));
  const length = choices.reduce((most, options) => Math.max(most, options.length), 0);
  return Array.from({ length }, (_, n) => {
    const variant = choices.map((options) => options[n] ?? options.at(-1)).join("");
    budget.spend(variant.length + choices.length);
    return variant;
  });
}

/** Changes each of the texts that `text` may be. */
export function mapVariants(text: string, budget: Budget, change: (variant: string) => string): string {
  return either(variants(text, budget).map(change), budget);
}

/** An array without its first `count` items. */
export function withoutFirst(count: number, array: string, budget: Budget): string {
  return mapVariants(array, budget, (items) => items.split(GAP).slice(count).join(GAP));
}

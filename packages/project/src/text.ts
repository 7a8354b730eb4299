export const number = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (amount: number, noun: string): string => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

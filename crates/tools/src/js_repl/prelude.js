// Sets up `console` around the host's `print`, and returns the function that turns a value into text.
(print) => {
  const { stringify } = JSON;

  const inspect = (value, above) => {
    if (typeof value === "string") return stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    if (typeof value === "function") return `[Function ${value.name}]`;
    if (typeof value !== "object" || value === null || value instanceof RegExp) return String(value);
    if (value instanceof Error) return `${value}\n${(value.stack ?? "").split("\n", 5).join("\n")}`.trimEnd();
    if (value instanceof Date) return value.toJSON() ?? "Invalid Date";
    if (value instanceof Promise) return "[Promise: await it]";
    if (above.includes(value)) return "[Circular]";
    if (above.length === 32) return "[…]";
    const inner = (item) => inspect(item, [...above, value]);
    if (value instanceof Map || value instanceof Set) return `${value.constructor.name} ${inner([...value])}`;
    if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      const more = value.length > 1000 ? `, … ${value.length - 1000} more` : "";
      return `[${Array.prototype.slice.call(value, 0, 1000).map(inner).join(", ")}${more}]`;
    }
    return `{${Object.entries(value).map(([key, item]) => `${stringify(key)}: ${inner(item)}`).join(", ")}}`;
  };

  const show = (value) => (typeof value === "string" ? value : inspect(value, [])).toWellFormed();
  const log = (...values) => print(values.map(show).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  return show;
};

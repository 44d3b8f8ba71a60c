/** Past these, a list reads better as text than as buttons. */
const MOST_OPTIONS = 8;
const LONGEST_OPTION = 200;

/** Reads the form that `work::question` writes. Every released Agent sends the options in the text, so it is read here. */
export function splitQuestion(text: string): { question: string; options: string[] } {
  const whole = { question: text, options: [] };
  const start = text.lastIndexOf("\n\n1. ");
  if (start < 0) return whole;
  const lines = text.slice(start).trim().split("\n");
  const isOption = (line: string, place: number): boolean =>
    line.startsWith(`${place + 1}. `) && line.length <= LONGEST_OPTION;
  if (lines.length > MOST_OPTIONS || !lines.every(isOption)) return whole;
  return { question: text.slice(0, start), options: lines.map((line) => line.slice(line.indexOf(" ")).trim()) };
}

import type { ReactNode } from "react";
import type { Spend } from "../api/generated";
import { useText } from "../i18n";

/** Requests, tokens and cost, with a column for each who spent them. */
export function SpendTable({ columns }: { columns: [name: string, spend: Spend][] }): ReactNode {
  const t = useText();
  const { number, dollars } = t.format;
  const rows: [string, (spend: Spend) => string][] = [
    [t.limits.requests, (spend) => number(spend.requests)],
    ...(["input", "cacheRead", "cacheWrite", "output"] as const).map((part): [string, (spend: Spend) => string] => [
      t.usage[part],
      (spend) => number(spend.reported[part]),
    ]),
    [t.usage.unknown, (spend) => number(spend.unknown)],
  ];
  if (columns.some(([, { cost }]) => cost !== null))
    rows.push([t.usage.cost, ({ cost }) => (cost === null ? "–" : dollars(cost))]);
  return (
    <table className="figures">
      <thead>
        <tr>
          <td />
          {columns.map(([name]) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, read]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {columns.map(([column, spend]) => (
              <td key={column}>{read(spend)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

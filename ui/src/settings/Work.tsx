import type { ReactNode } from "react";
import type { Settings } from "../api/generated";
import { LIMITS } from "../components/limits";
import { useText } from "../i18n";

export function Work({ settings: { defaults, path } }: { settings: Settings }): ReactNode {
  const t = useText();
  return (
    <>
      <table className="figures">
        <thead>
          <tr>
            <td />
            <th scope="col">{t.settings.usual}</th>
            <th scope="col">{t.create.overnight}</th>
          </tr>
        </thead>
        <tbody>
          {LIMITS.map((name) => (
            <tr key={name}>
              <th scope="row">{t.limits[name]}</th>
              <td>{t.format.number(defaults.limits[name])}</td>
              <td>{t.format.number(defaults.overnightLimits[name])}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p className="help">{t.settings.workHelp(path)}</p>
    </>
  );
}

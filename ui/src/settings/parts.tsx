// What the pages of Settings are laid out with.
import { Trash2 } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { useIsLive } from "../api/agents";
import type { Agent } from "../api/selection";
import { Button, IconButton } from "../components/Button";
import { useText } from "../i18n";
import { Problem, type ControlProps } from "./controls";

interface Words {
  label: string;
  help?: string;
}

/** While the Agent cannot take a change, every control in it is disabled. */
export function Changes({ agent, children }: { agent?: Agent; children: ReactNode }): ReactNode {
  return (
    <fieldset className="changes-of-settings" role="none" disabled={!useIsLive(agent)}>
      {children}
    </fieldset>
  );
}

export function Group({ label, help, aside, children }: Words & { aside?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="setting-group">
      <header>
        <div>
          <h3>{label}</h3>
          {help && <p className="help">{help}</p>}
        </div>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Words on the left, and what acts on them on the right. */
export function Row({
  label,
  help,
  below,
  children,
}: {
  label: ReactNode;
  help?: ReactNode;
  below?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="setting">
      <div className="setting-words">
        <div className="setting-name">{label}</div>
        {help && <div className="help">{help}</div>}
      </div>
      <div className="setting-control">{children}</div>
      {below}
    </div>
  );
}

/** A row for one key of config.toml. */
export function KeyRow<Props extends ControlProps>({
  control: Control,
  help,
  ...rest
}: Props & { control: ComponentType<Props>; help?: string }): ReactNode {
  const props = rest as unknown as Props;
  return (
    <Row label={props.label} help={help} below={<Problem path={props.path} agent={props.agent} />}>
      <Control {...props} />
    </Row>
  );
}

export function EditButton({ name, onPress }: { name: string; onPress: () => void }): ReactNode {
  const t = useText();
  return (
    <Button aria-label={t.settings.editOf(name)} onPress={onPress}>
      {t.settings.edit}
    </Button>
  );
}

export function RemoveButton({ name, onPress }: { name: string; onPress: () => void }): ReactNode {
  const t = useText();
  return <IconButton label={t.common.remove(name)} icon={Trash2} onPress={onPress} />;
}

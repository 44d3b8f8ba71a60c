import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Settings } from "../api/generated";
import { Button } from "../components/Button";
import { useText } from "../i18n";
import { Callers } from "./Callers";
import { Problem, SwitchControl, TextControl } from "./controls";
import { ConfirmRemoval } from "./forms";
import { EditButton, Group, KeyRow, RemoveButton, Row } from "./parts";
import { removeTool } from "./secrets";
import { ServerForm } from "./ServerForm";
import { ENGINES, SERVICES, ServiceForm, type Service } from "./ServiceForm";
import { LINES, namesAt, textAt, valueAt, type Path } from "./values";

type Opened = { service: Service } | { server: string | null };

/** MCP servers, the web tools, and the other programs that may call in. */
export function Tools({ settings }: { settings: Settings }): ReactNode {
  const t = useText();
  const { mcp, web } = t.settings;
  const [opened, setOpened] = useState<Opened | null>(null);
  const [doomed, setDoomed] = useState<{ name: string; path: Path } | null>(null);
  const back = (): void => setOpened(null);
  if (opened && "service" in opened) return <ServiceForm settings={settings} service={opened.service} onDone={back} />;
  if (opened) return <ServerForm settings={settings} saved={opened.server} onDone={back} />;
  const buttons = (name: string, path: Path, form: Opened): ReactNode => (
    <>
      <RemoveButton name={name} onPress={() => setDoomed({ name, path })} />
      <EditButton name={name} onPress={() => setOpened(form)} />
    </>
  );
  const servers = namesAt(settings, ["mcp"]);
  const add = (
    <Button icon={Plus} onPress={() => setOpened({ server: null })}>
      {mcp.add}
    </Button>
  );
  const engine = textAt(settings, [...SERVICES.search, "provider"]).toLowerCase() as keyof typeof ENGINES;
  const inUse = { search: ENGINES[engine], images: textAt(settings, [...SERVICES.images, "model"]) };
  return (
    <>
      <Group label={mcp.label} help={mcp.help} aside={add}>
        {servers.length === 0 && <p className="empty">{mcp.empty}</p>}
        {servers.map((name) => {
          const path = ["mcp", name];
          const reached = ["command", "args", "url"].flatMap((key) => valueAt(settings, [...path, key]) ?? []);
          return (
            <Row
              key={name}
              label={<bdi className="clip">{name}</bdi>}
              help={<code className="clamp">{reached.join(" ")}</code>}
              below={<Problem path={[...path, "enabled"]} />}
            >
              <SwitchControl settings={settings} path={[...path, "enabled"]} label={mcp.use(name)} usual />
              {buttons(name, path, { server: name })}
            </Row>
          );
        })}
      </Group>
      <Group label={web.label}>
        {(["search", "images"] as const).map((service) => (
          <Row key={service} label={web[service].label} help={inUse[service] || web[service].help}>
            {inUse[service] ? (
              buttons(web[service].label, SERVICES[service], { service })
            ) : (
              <Button aria-label={web.setUpOf(web[service].label)} onPress={() => setOpened({ service })}>
                {web.setUp}
              </Button>
            )}
          </Row>
        ))}
        <KeyRow control={SwitchControl} settings={settings} {...web.fetch} path={["web", "fetch"]} usual />
        <KeyRow control={SwitchControl} settings={settings} {...web.proxy} path={["web", "use_proxy"]} usual={false} />
        <KeyRow
          control={TextControl}
          settings={settings}
          {...web.hosts}
          path={["web", "allow_hosts"]}
          codec={LINES}
          hint="localhost:3000"
        />
      </Group>
      <Callers settings={settings} />
      {doomed && (
        <ConfirmRemoval
          name={doomed.name}
          help={mcp.removeHelp}
          remove={() => removeTool(settings, doomed.path)}
          onClose={() => setDoomed(null)}
        />
      )}
    </>
  );
}

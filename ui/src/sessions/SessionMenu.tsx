import { Ellipsis } from "lucide-react";
import type { ReactNode } from "react";
import { useCanChange } from "../api/change";
import type { SessionView } from "../api/generated";
import { CommandMenu } from "../components/pickers";
import { useText } from "../i18n";
import { commandsOf } from "./commands";

export function SessionMenu({ label, session }: { label: string; session: SessionView }): ReactNode {
  const t = useText();
  const isDisabled = !useCanChange();
  const commands = commandsOf(t, session).map((command) => ({ ...command, isDisabled }));
  return <CommandMenu label={label} icon={Ellipsis} commands={commands} />;
}

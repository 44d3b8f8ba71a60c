// The ways between the two worlds.
import { ArrowLeft, MessagesSquare, SquareKanban, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { SessionView } from "../api/generated";
import { useSession } from "../api/sessions";
import { IconButton } from "../components/Button";
import { useText } from "../i18n";
import { nameOfKey } from "../palette/shortcuts";
import { closeOverlay } from "../shell/overlay";
import { usePreferences } from "../shell/preferences";
import { go, href, type Route } from "../shell/route";
import { Waiting } from "../shell/Waiting";
import { panels, useMemory } from "./memory";
import { SessionMark } from "./SessionRow";

export function WorkCenterButton(): ReactNode {
  const t = useText();
  const open = (): void => {
    closeOverlay();
    go({ page: "board" });
  };
  return (
    usePreferences(({ hasEntry }) => hasEntry) && (
      <div className="badged">
        <IconButton label={t.common.app} icon={SquareKanban} onPress={open} />
        <Waiting />
      </div>
    )
  );
}

interface WayBack {
  name: string;
  icon: LucideIcon;
  route: Route;
  session?: SessionView;
}

/** To the Session that was open last or, if there is none, to a new one. */
export function useWayBack(): WayBack {
  const t = useText();
  const last = useMemory((memory) => memory.last);
  const id = last?.page === "session" ? last.id : "";
  const { data: session, error } = useSession(id);
  const { bench } = panels.use(id);
  if (!last || error?.code === "not_found")
    return { name: t.sessions.start, icon: MessagesSquare, route: { page: "newSession" } };
  return {
    name: t.sessions.back,
    icon: ArrowLeft,
    route: last.page === "session" ? { ...last, bench } : last,
    session,
  };
}

export function ReturnButton({ isRail }: { isRail?: boolean }): ReactNode {
  const { name, icon: Icon, route, session } = useWayBack();
  if (isRail) return <IconButton label={name} icon={Icon} onPress={() => go(route)} />;
  const isMarked = session && (session.asking || session.working.length > 0);
  return (
    <a className="button quiet way-back" href={href(route)} title={session?.title ?? undefined} onClick={closeOverlay}>
      <Icon />
      {name}
      {isMarked ? <SessionMark session={session} /> : <kbd aria-hidden>{nameOfKey("t")}</kbd>}
    </a>
  );
}

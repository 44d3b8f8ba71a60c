import { Columns3, Inbox, Menu, PanelLeft, Plus, Search, Settings, X } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog, Modal, ModalOverlay } from "react-aria-components";
import logo from "../../../icons/icon.svg";
import { AgentPicker } from "../agents/AgentPicker";
import { Button, IconButton } from "../components/Button";
import { UnreadCount } from "../digest/Unread";
import { useText } from "../i18n";
import { nameOfKey } from "../palette/shortcuts";
import { ReturnButton, WorkCenterButton } from "../sessions/Crossings";
import { SessionEntries, SessionRail } from "../sessions/SessionSidebar";
import { Activity } from "./Activity";
import { useLayout } from "./layout";
import { closeOverlay, openOverlay } from "./overlay";
import { usePreferences } from "./preferences";
import { go, href, showsBoard, showsSessions, useRoute } from "./route";
import { Waiting } from "./Waiting";

const create = (): void => openOverlay({ type: "create" });
const find = (): void => openOverlay({ type: "palette" });
const configure = (): void => openOverlay({ type: "settings", tab: "general" });

export function Sidebar(): ReactNode {
  const t = useText();
  const { sidebarWidth } = useLayout();
  const isRail = usePreferences((preferences) => preferences.isRail);
  const isSessions = showsSessions(useRoute());
  const toggle = (
    <IconButton
      label={isRail ? t.sidebar.expand : t.sidebar.collapse}
      icon={PanelLeft}
      onPress={() => usePreferences.setState({ isRail: !isRail })}
    />
  );
  return (
    <nav className={isRail ? "sidebar rail" : "sidebar"} aria-label={t.sidebar.label} style={{ width: sidebarWidth }}>
      <Head hasName={!isRail}>{toggle}</Head>
      {isRail ? (
        <>
          <AgentPicker isRail isBadged />
          {isSessions ? <SessionRail /> : <WorkRail />}
          <IconButton label={t.common.settings} icon={Settings} onPress={configure} />
        </>
      ) : (
        <Entries />
      )}
    </nav>
  );
}

function WorkRail(): ReactNode {
  const t = useText();
  return (
    <>
      <ReturnButton isRail />
      <IconButton label={t.sidebar.newItem} icon={Plus} onPress={create} />
      <IconButton label={t.palette.label} icon={Search} onPress={find} />
      <div className="badged">
        <IconButton label={t.sidebar.items} icon={Columns3} onPress={() => go({ page: "board" })} />
        <Waiting />
      </div>
      <div className="badged">
        <IconButton label={t.away.title} icon={Inbox} onPress={() => go({ page: "away" })} />
        <UnreadCount />
      </div>
    </>
  );
}

function Head({ hasName, children }: { hasName: boolean; children: ReactNode }): ReactNode {
  const t = useText();
  const isSessions = showsSessions(useRoute());
  return (
    <div className="sidebar-head">
      {hasName && (
        <>
          <img src={logo} alt="" />
          <strong>{isSessions ? t.sessions.name : t.common.app}</strong>
          {isSessions && <WorkCenterButton />}
        </>
      )}
      {children}
    </div>
  );
}

function Entries(): ReactNode {
  const t = useText();
  const isSessions = showsSessions(useRoute());
  return (
    <>
      <AgentPicker isBadged={isSessions} />
      {isSessions ? <SessionEntries /> : <WorkEntries />}
      <Button look="quiet" icon={Settings} onPress={configure}>
        {t.common.settings}
        <kbd aria-hidden>{nameOfKey(",")}</kbd>
      </Button>
    </>
  );
}

function WorkEntries(): ReactNode {
  const t = useText();
  const route = useRoute();
  return (
    <>
      <ReturnButton />
      <Button look="quiet" icon={Plus} onPress={create}>
        {t.sidebar.newItem}
        <kbd aria-hidden>{nameOfKey("n")}</kbd>
      </Button>
      <Button look="quiet" icon={Search} onPress={find}>
        {t.palette.label}
        <kbd aria-hidden>{nameOfKey("k")}</kbd>
      </Button>
      <a
        className="button quiet"
        href={href({ page: "board" })}
        aria-current={showsBoard(route) ? "page" : undefined}
        onClick={closeOverlay}
      >
        <Columns3 />
        {t.sidebar.items}
        <Waiting />
      </a>
      <a
        className="button quiet"
        href={href({ page: "away" })}
        aria-current={route.page === "away" ? "page" : undefined}
        onClick={closeOverlay}
      >
        <Inbox />
        {t.away.title}
        <UnreadCount />
      </a>
      <Activity />
    </>
  );
}

export function Drawer(): ReactNode {
  const t = useText();
  return (
    <ModalOverlay className="scrim" isOpen isDismissable onOpenChange={closeOverlay}>
      <Modal className="drawer">
        <Dialog className="sidebar" aria-label={t.sidebar.label}>
          <Head hasName>
            <IconButton label={t.common.close} icon={X} onPress={closeOverlay} />
          </Head>
          <Entries />
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

export function DrawerButton(): ReactNode {
  const t = useText();
  return (
    useLayout().hasDrawer && (
      <IconButton label={t.sidebar.open} icon={Menu} onPress={() => openOverlay({ type: "drawer" })} />
    )
  );
}

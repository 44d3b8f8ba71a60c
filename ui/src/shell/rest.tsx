// All that the board can do without. Only `loading.ts` imports it.
import type { ReactNode } from "react";
import { CreateDialog } from "../create/CreateDialog";
import { AwayPage } from "../digest/AwayPage";
import { ExtendDialog } from "../item/ExtendDialog";
import { ItemPage } from "../item/ItemPage";
import { Palette } from "../palette/Palette";
import { RescheduleDialog } from "../schedule/RescheduleDialog";
import { AgainDialog, EditDialog } from "../schedule/ScheduleDialogs";
import { SchedulePage } from "../schedule/SchedulePage";
import { SessionDialogs } from "../sessions/SessionDialogs";
import { NewSessionPage, SessionPage } from "../sessions/SessionPage";
import { SettingsDialog } from "../settings/SettingsDialog";
import type { Overlay } from "./overlay";
import type { Route } from "./route";
import { Drawer } from "./Sidebar";

export { Excerpt } from "../components/Markdown";
export { FirstRun } from "../settings/FirstRun";

export function OtherPage({ route }: { route: Route }): ReactNode {
  return (
    <>
      {route.page === "item" && <ItemPage key={route.id} route={route} />}
      {route.page === "schedule" && <SchedulePage key={route.id} id={route.id} />}
      {route.page === "session" && <SessionPage key={route.id} route={route} />}
      {route.page === "newSession" && <NewSessionPage route={route} />}
      {route.page === "away" && <AwayPage />}
    </>
  );
}

export function OpenOverlay({ overlay }: { overlay: Overlay }): ReactNode {
  return (
    <>
      {overlay.type === "drawer" && <Drawer />}
      {overlay.type === "palette" && <Palette />}
      {overlay.type === "create" && <CreateDialog key={overlay.follows?.id} follows={overlay.follows} />}
      {overlay.type === "settings" && <SettingsDialog tab={overlay.tab} back={overlay.back} />}
      {overlay.type === "extend" && <ExtendDialog id={overlay.item} />}
      {overlay.type === "reschedule" && <RescheduleDialog item={overlay.item} />}
      {overlay.type === "editSchedule" && <EditDialog schedule={overlay.schedule} />}
      {overlay.type === "scheduleAgain" && <AgainDialog schedule={overlay.schedule} />}
      <SessionDialogs overlay={overlay} />
    </>
  );
}

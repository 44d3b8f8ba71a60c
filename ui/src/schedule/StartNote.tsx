import type { ReactNode } from "react";
import { useChange } from "../api/change";
import type { ItemView, Start } from "../api/generated";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { Ways } from "../item/Ways";
import { useIsOverdue, useWays } from "./start";
import { ZonedTime } from "./ZonedTime";

/** For an item that waits for its one time, paused or not. */
export function StartNote({ item, start }: { item: ItemView; start: Start }): ReactNode {
  const t = useText();
  const { send, isDisabled } = useChange(complain);
  const [isOverdue, ways] = [useIsOverdue(item), useWays(item)];
  const state = isOverdue ? "overdue" : start.paused ? "paused" : "waiting";
  return (
    <Note tone={isOverdue ? "warning" : "info"}>
      <strong>{t.start.headline[state]}</strong>
      <p>
        <ZonedTime at={start.at} zone={start.zone} />
      </p>
      <Ways item={item} ways={start.paused ? ways : [{ type: "start" }, { type: "reschedule" }]} leads={start.paused}>
        {!start.paused && (
          <Button isDisabled={isDisabled} onPress={() => void send(item, { type: "stop" })}>
            {t.schedule.pause}
          </Button>
        )}
      </Ways>
    </Note>
  );
}

import type { ReactNode } from "react";
import { Button } from "../components/Button";
import { Note, Working } from "../components/feedback";
import { useSettled } from "../components/settled";
import { useText } from "../i18n";
import { visitSettings } from "../shell/overlay";
import { useRoute } from "./asking";

/** Longer than for other fields, since each question goes to the network. */
const PAUSE_MILLIS = 700;

interface Props {
  path: string;
  base: string;
  /** The item exists, and may have changes already. */
  isLater?: boolean;
}

export function ForgeSettingsButton(): ReactNode {
  const t = useText();
  return <Button onPress={() => visitSettings("forges")}>{t.way.settings}</Button>;
}

/** Where a pull request from this folder would go, or why it cannot. */
export function RouteNote({ path, base, isLater = false }: Props): ReactNode {
  const t = useText();
  const [settledPath, settledBase] = [useSettled(path, PAUSE_MILLIS), useSettled(base, PAUSE_MILLIS)];
  const { data, error, isFetching, refetch } = useRoute(settledPath, settledBase, isLater);
  if (path === "") return null;
  const isAsking = isFetching || path !== settledPath || base !== settledBase;
  if (error && !isAsking) {
    return (
      <Note tone="warning">
        <p className="prose">{error.message}</p>
        <div className="buttons">
          {error.code === "forge" && <ForgeSettingsButton />}
          <Button onPress={() => void refetch()}>{t.common.tryAgain}</Button>
        </div>
      </Note>
    );
  }
  return (
    <Note tone="info">
      {data && !isAsking ? (
        <p>{t.pull.route(data.project, data.forge, data.base)}</p>
      ) : (
        <Working>{t.pull.finding}</Working>
      )}
      <p className="soft">{isLater ? t.pull.carried : t.pull.starts}</p>
    </Note>
  );
}

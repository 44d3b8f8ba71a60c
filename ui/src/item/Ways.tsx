import { useState, type ReactNode } from "react";
import { useChange } from "../api/change";
import type { Cause, Change, ItemSummary, ItemView, Way } from "../api/generated";
import { Button } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { complain } from "../components/toast";
import { useText } from "../i18n";
import { beginCheck } from "../proof/editing";
import { useRefresh } from "../pull/asking";
import { ApproveDialog, DeliverDialog } from "../pull/dialogs";
import type { ForgeTarget } from "../pull/state";
import { openOverlay } from "../shell/overlay";
import { goToItem } from "../shell/route";
import { beginReply } from "./drafts";

interface Props {
  item: ItemSummary | ItemView;
  ways: Way[];
  /** What they lead out of, if not the item's first need. */
  cause?: Cause;
  /** The first way is the page's main button. */
  leads?: boolean;
  children?: ReactNode;
}

type Offer =
  { name: string; change: Change } | { name: string; open: () => void; isPending?: boolean; isDisabled?: boolean };

const FORGE_TARGETS: ForgeTarget[] = ["pull_request", "merge"];

/** The ways out that the Agent offers, as buttons. */
export function Ways({ item, ways, cause: given, leads, children }: Props): ReactNode {
  const t = useText();
  const { send, isDisabled } = useChange(complain);
  const [closing, setClosing] = useState<Change | null>(null);
  const [asked, setAsked] = useState<ForgeTarget | "approve" | null>(null);
  const { run: refresh, ...refreshing } = useRefresh(item.id);
  const cause = given ?? item.need?.cause;
  const offersOf = (way: Way): Offer[] => {
    switch (way.type) {
      case "confirm":
        return [{ name: t.proposal.review, open: () => goToItem(item.id, { bench: undefined }) }];
      case "start":
        return [{ name: item.status === "scheduled" ? t.start.now : t.way.start, change: way }];
      case "reschedule":
        return [
          {
            name: item.status === "draft" ? t.start.giveTime : t.start.newTime,
            open: () => openOverlay({ type: "reschedule", item }),
          },
        ];
      case "resume":
        return [{ name: cause?.type === "fault" && cause.kind === "git" ? t.way.accept : t.way.resume, change: way }];
      case "retry":
      case "close": {
        const seen = "actions" in item ? item.actions.find(({ number }) => number === way.action) : undefined;
        const isOfSource =
          way.type === "retry" &&
          cause?.type === "conflict" &&
          ways.some(({ type }) => type === "drop_source") &&
          cause.action !== way.action;
        const name = isOfSource ? t.way.retrySource(way.action) : t.way[way.type];
        return [{ name, change: { ...way, generation: seen?.generation } }];
      }
      case "deliver":
        return [
          { name: t.way.deliverFiles, change: { type: "deliver", target: "workspace_files" } },
          { name: t.way.deliverResponse, change: { type: "deliver", target: "response" } },
          // A card has no room for these.
          ...("delivery" in item && leads && !item.pull ? FORGE_TARGETS : []).map((target) => ({
            name: t.target[target],
            open: () => setAsked(target),
          })),
        ];
      case "approve":
        return [{ name: t.pull.approve, open: () => setAsked("approve") }];
      case "refresh":
        return [{ name: t.pull.refresh, open: refresh, ...refreshing }];
      case "skip_ci":
        return [{ name: t.pull.skipCi, change: { type: "skipCi" } }];
      case "resolve":
        return [{ name: t.way.resolve, change: way }];
      case "drop_source":
        return [{ name: t.way.dropSource(way.source), change: { type: "dropSource", source: way.source } }];
      case "edit_check":
        return [{ name: t.way.checks, open: () => beginCheck(item.id, "unstarted") }];
      case "extend":
        return [{ name: t.way.extend, open: () => openOverlay({ type: "extend", item: item.id }) }];
      case "settings": {
        const tab = cause?.type === "fault" && cause.kind === "token" ? "forges" : "providers";
        return [{ name: t.way.settings, open: () => openOverlay({ type: "settings", tab }) }];
      }
      case "reply":
        return [
          {
            name: way.action === null ? t.way.replyCoordinator : t.way.replyAction,
            open: () => beginReply(item.id, way.action),
          },
        ];
    }
  };
  const make = (change: Change): void => (change.type === "close" ? setClosing(change) : void send(item, change));
  return (
    <div className="buttons">
      {ways.flatMap(offersOf).map((offer, place) => (
        <Button
          key={offer.name}
          look={leads && place === 0 ? "primary" : "plain"}
          isDisabled={"change" in offer ? isDisabled : offer.isDisabled}
          isPending={"open" in offer ? offer.isPending : undefined}
          onPress={() => ("change" in offer ? make(offer.change) : offer.open())}
        >
          {offer.name}
        </Button>
      ))}
      {children}
      {asked === "approve" && <ApproveDialog item={item.id} onClose={() => setAsked(null)} />}
      {asked && asked !== "approve" && "delivery" in item && (
        <DeliverDialog item={item} target={asked} onClose={() => setAsked(null)} />
      )}
      {closing && (
        <Confirm
          title={t.way.close}
          yes={t.way.closeForGood}
          no={t.item.keep}
          onYes={() => void send(item, closing)}
          onClose={() => setClosing(null)}
        >
          <p>{t.way.closeHelp}</p>
        </Confirm>
      )}
    </div>
  );
}

import { useMutation } from "@tanstack/react-query";
import {
  Ban,
  ClipboardCheck,
  Copy,
  CornerDownRight,
  Download,
  Ellipsis,
  FolderCode,
  PanelRight,
  Square,
  Trash2,
  Undo2,
} from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { useChange } from "../api/change";
import { ask } from "../api/client";
import type { ItemView } from "../api/generated";
import { Button, IconButton } from "../components/Button";
import { Confirm } from "../components/Confirm";
import { Note } from "../components/feedback";
import { catchFocus } from "../components/focus";
import { CommandMenu, type Command } from "../components/pickers";
import { StatusIcon } from "../components/StatusIcon";
import { complain, copy } from "../components/toast";
import { useText } from "../i18n";
import { reviews } from "../review/comments";
import { copyReceipt } from "../proof/receipt";
import { awaitedStart } from "../schedule/start";
import { openOverlay } from "../shell/overlay";
import { go, goToItem, href } from "../shell/route";
import { DrawerButton } from "../shell/Sidebar";
import { closeWorkbench, openWorkbench } from "../workbench/route";
import { messageDrafts } from "./drafts";
import { exportConversation } from "./exporting";

export function Breadcrumb({ title }: { title: string }): ReactNode {
  const t = useText();
  return (
    <>
      <DrawerButton />
      <nav className="breadcrumb" aria-label={t.item.breadcrumb}>
        <a href={href({ page: "board" })}>{t.sidebar.items}</a>
        {title && (
          <>
            <span className="faint" aria-hidden>
              /
            </span>
            <h1 tabIndex={-1} className="clip" dir="auto" title={title.slice(0, 400)}>
              {title}
            </h1>
          </>
        )}
      </nav>
    </>
  );
}

export function Header({
  item,
  hasPane,
  hasBench,
}: {
  item: ItemView;
  hasPane: boolean;
  hasBench: boolean;
}): ReactNode {
  const t = useText();
  const { send, isDisabled } = useChange(complain);
  const [asked, setAsked] = useState<"cancel" | "delete" | null>(null);
  const bar = useRef<HTMLElement>(null);
  useEffect(() => catchFocus(bar.current?.querySelector("h1") ?? null), [hasPane, hasBench]);
  const isUndone = item.status === "done" && item.undone;
  const discards = asked === "delete" && item.onlyCopy;
  const deletion = useMutation({
    mutationFn: (discard: boolean) => ask("done", { type: "delete", item: item.id, discard }),
    onSuccess: () => {
      messageDrafts.discard(item.id);
      reviews.discard(item.id);
      go({ page: "board" });
    },
    onError: complain,
  });
  const commands: Command[] = [
    { name: t.item.copyId, icon: Copy, run: () => copy(item.id) },
    { name: t.talk.exportAll, icon: Download, run: () => exportConversation(item) },
    { name: t.proof.copyWholeReceipt, icon: ClipboardCheck, run: () => copyReceipt(item.id) },
  ];
  if (item.lane === "closed") {
    commands.push(
      { name: t.item.followUp, icon: CornerDownRight, run: () => openOverlay({ type: "create", follows: item }) },
      { name: t.item.delete, icon: Trash2, run: () => setAsked("delete"), isDisabled },
    );
  } else {
    commands.push({ name: t.item.cancel, icon: Ban, run: () => setAsked("cancel"), isDisabled });
  }
  const confirm = (): void => {
    if (asked === "delete") deletion.mutate(discards);
    else void send(item, { type: "cancel" });
  };
  return (
    <header className="bar item-bar" ref={bar}>
      <Breadcrumb title={item.title} />
      <span className="item-status" role="status">
        {isUndone ? <Undo2 className="status-icon tone-faint" /> : <StatusIcon status={item.status} isNamed />}
        <span>{isUndone ? t.item.doneAndUndone : t.status[item.status]}</span>
      </span>
      {item.busy && !awaitedStart(item) && (
        <Button icon={Square} isDisabled={isDisabled} onPress={() => void send(item, { type: "stop" })}>
          {t.way.stop}
        </Button>
      )}
      <CommandMenu label={t.item.more} icon={Ellipsis} commands={commands} />
      <IconButton
        label={t.workbench.name}
        icon={FolderCode}
        aria-pressed={hasBench}
        onPress={() => (hasBench ? closeWorkbench : openWorkbench)({ type: "item", item: item.id })}
      />
      {!item.proposal && (
        <IconButton
          label={t.action.show}
          icon={PanelRight}
          aria-pressed={hasPane}
          onPress={() => goToItem(item.id, { pane: hasPane ? "closed" : "open" })}
        />
      )}
      {asked && (
        <Confirm
          title={t.item[asked]}
          yes={discards ? t.item.discard : t.item[asked]}
          no={t.item.keep}
          onYes={confirm}
          onClose={() => setAsked(null)}
        >
          {discards && <Note tone="warning">{item.unapplied ? t.item.discardHelp : t.item.discardKeptHelp}</Note>}
          <p>{asked === "cancel" && item.unapplied ? t.item.cancelApartHelp : t.item[`${asked}Help`]}</p>
          {asked === "cancel" && item.pull?.state === "open" && <p>{t.pull.staysOpen}</p>}
        </Confirm>
      )}
    </header>
  );
}

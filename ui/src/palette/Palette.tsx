import { MessagesSquare } from "lucide-react";
import { useState, type ReactNode } from "react";
import {
  Autocomplete,
  Dialog,
  Header,
  Input,
  ListBox,
  ListBoxItem,
  ListBoxSection,
  Modal,
  ModalOverlay,
  TextField,
  useFilter,
} from "react-aria-components";
import { useListing } from "../api/queries";
import { useSchedules } from "../api/schedules";
import { useSessions } from "../api/sessions";
import { useSettled } from "../components/settled";
import { StatusIcon } from "../components/StatusIcon";
import { useText } from "../i18n";
import { ScheduleIcon } from "../schedule/ScheduleIcon";
import { passes } from "../schedule/state";
import { goToSession } from "../sessions/memory";
import { closeOverlay } from "../shell/overlay";
import { go, goToItem, showsSessions, useRoute } from "../shell/route";
import { useCommands } from "./commands";
import { leaveFor } from "./Keys";
import { nameOfKey } from "./shortcuts";

const ITEMS_SHOWN = 8;

export function Palette(): ReactNode {
  const t = useText();
  const { contains } = useFilter({ sensitivity: "base" });
  const [typed, setTyped] = useState("");
  const words = typed.trim();
  const commands = useCommands().filter(({ name, isRare }) => (words ? contains(name, words) : !isRare));
  const search = useSettled(words);
  const found = useListing({ search: search || undefined, limit: ITEMS_SHOWN });
  // Until the Agent has searched, Enter must not open an item that no longer matches.
  const isCurrent = search === words && !found.isPlaceholderData;
  const items = (found.data?.items ?? []).filter(({ title }) => isCurrent || contains(title, words));
  const talks = useSessions({ search, limit: ITEMS_SHOWN });
  const areTalksCurrent = search === words && !talks.isPlaceholderData;
  const isSessions = showsSessions(useRoute());
  const sessions = (talks.data?.sessions ?? []).filter(
    ({ title }) => (words || isSessions) && (areTalksCurrent || contains(title ?? "", words)),
  );
  const hitIn = (id: string): number | undefined => talks.data?.hits.find(({ session }) => session === id)?.message;
  const sessionSection = sessions.length > 0 && (
    <ListBoxSection id="sessions">
      <Header className="label">{t.sessions.name}</Header>
      {sessions.map(({ id, title }) => (
        <ListBoxItem
          key={id}
          id={`session/${id}`}
          className="option"
          textValue={title ?? t.sessions.untitled}
          onAction={() => leaveFor(() => goToSession(id, hitIn(id)))}
        >
          <MessagesSquare />
          <bdi className="clip">{title ?? t.sessions.untitled}</bdi>
        </ListBoxItem>
      ))}
    </ListBoxSection>
  );
  const schedules = (useSchedules().data ?? []).filter((one) => words && passes(one, { search: words }));
  return (
    <ModalOverlay className="scrim" isOpen isDismissable onOpenChange={closeOverlay}>
      <Modal className="sheet palette">
        <Dialog aria-label={t.palette.label}>
          <Autocomplete inputValue={typed} onInputChange={setTyped}>
            <TextField aria-label={t.palette.hint} autoFocus>
              <Input role="combobox" aria-expanded placeholder={t.palette.hint} />
            </TextField>
            <ListBox
              aria-label={t.palette.label}
              renderEmptyState={() => (
                <p className="empty">{found.error?.message ?? (isCurrent ? t.board.noMatch : t.common.loading)}</p>
              )}
            >
              {commands.length > 0 && (
                <ListBoxSection id="commands">
                  <Header className="label">{t.palette.commands}</Header>
                  {commands.map(({ name, icon: Icon, key, run }) => (
                    <ListBoxItem
                      key={name}
                      id={name}
                      className="option"
                      textValue={name}
                      onAction={() => leaveFor(run)}
                    >
                      <Icon />
                      {name}
                      {key && <kbd aria-hidden>{nameOfKey(key)}</kbd>}
                    </ListBoxItem>
                  ))}
                </ListBoxSection>
              )}
              {isSessions && sessionSection}
              {schedules.length > 0 && (
                <ListBoxSection id="schedules">
                  <Header className="label">{t.schedule.all}</Header>
                  {schedules.slice(0, ITEMS_SHOWN).map(({ id, title, status }) => (
                    <ListBoxItem
                      key={id}
                      id={`schedule/${id}`}
                      className="option"
                      textValue={title}
                      onAction={() => leaveFor(() => go({ page: "schedule", id }))}
                    >
                      <ScheduleIcon status={status} />
                      <bdi className="clip">{title}</bdi>
                      <span className="help">{t.schedule.status[status]}</span>
                    </ListBoxItem>
                  ))}
                </ListBoxSection>
              )}
              {items.length > 0 && (
                <ListBoxSection id="items">
                  <Header className="label">{t.sidebar.items}</Header>
                  {items.map(({ id, title, status }) => (
                    <ListBoxItem
                      key={id}
                      id={id}
                      className="option"
                      textValue={title}
                      onAction={() => leaveFor(() => goToItem(id))}
                    >
                      <StatusIcon status={status} />
                      <bdi className="clip">{title}</bdi>
                    </ListBoxItem>
                  ))}
                </ListBoxSection>
              )}
              {!isSessions && sessionSection}
            </ListBox>
          </Autocomplete>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

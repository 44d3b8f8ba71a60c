import { useMutation } from "@tanstack/react-query";
import { KeyRound, Trash2 } from "lucide-react";
import { useState, type FormEvent, type ReactNode } from "react";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { Field } from "../components/fields";
import { CommandMenu } from "../components/pickers";
import { announce } from "../components/toast";
import { useText } from "../i18n";
import { Row } from "./parts";
import { change } from "./saving";

interface Props {
  /** Also the name of its entry in the keychain. */
  name: string;
  help: string;
  /** Its secret comes from the keychain, and may be changed here. */
  usesKeychain: boolean;
  words: Record<"menu" | "enter" | "remove" | "field" | "saved" | "removed", string>;
  /** More buttons. */
  children?: ReactNode;
}

/** The row of a provider or a forge, in which its secret is entered or removed. */
export function KeychainRow({ name, help, usesKeychain, words, children }: Props): ReactNode {
  const t = useText();
  const [typed, setTyped] = useState<string | null>(null);
  const keying = useMutation({
    mutationFn: (key: string | null) =>
      change(key === null ? { type: "removeKey", name } : { type: "setKey", name, key }),
    onSuccess: (_, key) => {
      setTyped(null);
      announce(key === null ? words.removed : words.saved);
    },
  });
  const save = (event: FormEvent): void => {
    event.preventDefault();
    if (typed?.trim()) keying.mutate(typed.trim());
  };
  const commands = [
    { name: words.enter, icon: KeyRound, run: () => setTyped("") },
    { name: words.remove, icon: Trash2, run: () => keying.mutate(null) },
  ];
  const below = (
    <>
      {typed !== null && (
        <form className="beside" onSubmit={save}>
          <Field autoFocus label={words.field} type="password" value={typed} onChange={setTyped} />
          <Button onPress={() => setTyped(null)}>{t.common.cancel}</Button>
          <Button look="primary" type="submit" isPending={keying.isPending} isDisabled={!typed.trim()}>
            {t.common.save}
          </Button>
        </form>
      )}
      {keying.error && <Note tone="bad">{keying.error.message}</Note>}
    </>
  );
  return (
    <Row label={<bdi className="clip">{name}</bdi>} help={help} below={below}>
      {usesKeychain && <CommandMenu label={words.menu} icon={KeyRound} commands={commands} />}
      {children}
    </Row>
  );
}

import { Check, Cloud, GitBranch, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Autocomplete, Input, Menu, MenuItem, TextField } from "react-aria-components";
import type { GitOp, Place } from "../../api/generated";
import { Unanswered } from "../../components/feedback";
import { Sheet } from "../../components/Sheet";
import { useText } from "../../i18n";
import { act, useActing } from "./acting";
import { useBranches } from "./queries";

const MOST_SHOWN = 100;

/** Finds a branch to switch to, or names a new one. */
export function Branches({ place, onClose }: { place: Place; onClose: () => void }): ReactNode {
  const t = useText();
  const query = useBranches(place);
  const [typed, setTyped] = useState("");
  const { isDisabled } = useActing(place);
  const wanted = typed.trim();
  const all = query.data?.branches ?? [];
  const tracked = new Set(all.map(({ upstream }) => upstream));
  const found = all.filter(
    ({ name, remote }) => name.toLowerCase().includes(wanted.toLowerCase()) && !(remote && tracked.has(name)),
  );
  const choose = (op: GitOp | null): void => {
    onClose();
    if (op) void act(place, op);
  };
  return (
    <Sheet title={t.git.branches} size="small" onClose={onClose}>
      <div className="sheet-body git-branches">
        <Autocomplete inputValue={typed} onInputChange={setTyped}>
          <TextField aria-label={t.git.findBranch} autoFocus autoComplete="off" spellCheck="false">
            <Input className="input" placeholder={t.git.findBranch} dir="auto" />
          </TextField>
          {query.data && (
            <Menu aria-label={t.git.branches} renderEmptyState={() => <p className="help">{t.git.noBranch}</p>}>
              {found.slice(0, MOST_SHOWN).map(({ name, remote, current }) => (
                <MenuItem
                  key={`${remote}/${name}`}
                  id={`${remote}/${name}`}
                  className="option"
                  isDisabled={isDisabled}
                  textValue={name}
                  onAction={() => choose(current ? null : { type: "switch", branch: name })}
                >
                  {remote ? <Cloud /> : <GitBranch />}
                  <bdi className="clip">{name}</bdi>
                  {current && <Check role="img" aria-label={t.git.current} />}
                </MenuItem>
              ))}
              {wanted !== "" && all.every(({ name }) => name !== wanted) && (
                <MenuItem
                  id="new"
                  className="option"
                  isDisabled={isDisabled}
                  textValue={wanted}
                  onAction={() => choose({ type: "switch", branch: wanted, create: true })}
                >
                  <Plus />
                  <span className="clip">{t.git.create(wanted)}</span>
                </MenuItem>
              )}
            </Menu>
          )}
        </Autocomplete>
        {found.length > MOST_SHOWN && <p className="help">{t.git.moreBranches(found.length - MOST_SHOWN)}</p>}
        <Unanswered query={query} />
      </div>
    </Sheet>
  );
}

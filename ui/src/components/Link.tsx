import { openUrl } from "@tauri-apps/plugin-opener";
import { createContext, use, type MouseEvent, type ReactNode } from "react";
import { complain } from "./toast";

/** What opens the file that a link names, if it can be shown. */
export type OpenerOf = (href: string) => (() => void) | undefined;
export const LocalLinks = createContext<OpenerOf>(() => undefined);

export function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  const openerOf = use(LocalLinks);
  const follow = /^(https?|mailto):/i.test(href) ? () => openUrl(href).catch(complain) : openerOf(href);
  if (!follow) return <span title={href}>{children}</span>;
  const open = (event: MouseEvent): void => {
    event.preventDefault();
    if (event.button < 2) void follow();
  };
  return (
    <a href={href} title={href} onClick={open} onAuxClick={open}>
      {children}
    </a>
  );
}

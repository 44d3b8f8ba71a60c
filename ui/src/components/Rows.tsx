import { useState, type ReactElement, type ReactNode, type RefObject } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";

/** In pixels. Enough that Tab always finds the next row in the page. */
const BEYOND_SIGHT = 600;

interface Props {
  /** The ancestor that scrolls. Left out, it is the parent. */
  scrollRef?: RefObject<HTMLElement | null>;
  ref?: RefObject<VirtualizerHandle | null>;
  isList?: boolean;
  /** In pixels, where the rows are much alike. Fewer of them are then drawn and measured. */
  usualHeight?: number;
  /** Rows that are put in front leave the reader's place as it is. */
  growsUpward?: boolean;
  /** Each with a key. */
  children: ReactElement[];
}

/** Any number of rows, of which only those near the reader are in the page. */
export function Rows({ ref, scrollRef, isList, growsUpward, usualHeight, children }: Props): ReactNode {
  const [first, count] = [children[0]?.key, children.length];
  const [last, setLast] = useState({ first, count, shift: false });
  if (last.first !== first || last.count !== count)
    setLast({ first, count, shift: growsUpward === true && last.count > 0 && last.first !== first });
  return (
    <Virtualizer
      ref={ref}
      scrollRef={scrollRef}
      itemSize={usualHeight}
      bufferSize={usualHeight ? 2 * usualHeight : BEYOND_SIGHT}
      shift={last.shift}
      as={isList ? "ul" : "div"}
      item={isList ? "li" : "div"}
    >
      {children}
    </Virtualizer>
  );
}

import { useEffect, useRef, useState, type DOMAttributes, type RefObject } from "react";

const UPWARD_KEYS = ["ArrowUp", "PageUp", "Home", "Tab"];
/** In pixels. */
const NEAR = 8;

interface Following {
  isFollowing: boolean;
  follow: () => void;
  stay: () => void;
  /** For the element that scrolls. */
  handlers: DOMAttributes<HTMLElement>;
}

/**
 * Keeps a scroller at its end. Only the reader's own hand ends that: rows that are measured late move the position too,
 * so a scroll upward proves nothing. Without `hasEnd`, the last rows are not loaded, and there is nothing to follow.
 */
export function useFollowing(scroller: RefObject<HTMLElement | null>, startsAtEnd = true, hasEnd = true): Following {
  const [wantsEnd, setFollowing] = useState(startsAtEnd);
  const isFollowing = wantsEnd && hasEnd;
  const lastTop = useRef(0);
  useEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let frame = 0;
    const toEnd = (): void => void (element.scrollTop = element.scrollHeight);
    const observer = new ResizeObserver(() => {
      if (!isFollowing) return void (hasEnd && element.scrollHeight <= element.clientHeight && setFollowing(true));
      toEnd();
      // The list of rows answers the same change later, from the position that it knew.
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(toEnd);
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
    };
  }, [scroller, isFollowing, hasEnd]);
  const stay = (): void => setFollowing(false);
  return {
    isFollowing,
    follow: () => setFollowing(true),
    stay,
    handlers: {
      onWheel: ({ deltaY }) => deltaY < 0 && stay(),
      onTouchMove: stay,
      onKeyDownCapture: ({ key, shiftKey }) => UPWARD_KEYS.includes(key) && (key !== "Tab" || shiftKey) && stay(),
      // On the scroll bar.
      onMouseDown: ({ target, currentTarget, nativeEvent }) =>
        target === currentTarget && nativeEvent.offsetX >= currentTarget.clientWidth && stay(),
      onScroll: ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (hasEnd && scrollTop > lastTop.current && scrollHeight - clientHeight - scrollTop < NEAR) setFollowing(true);
        lastTop.current = scrollTop;
      },
    },
  };
}

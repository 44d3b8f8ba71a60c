import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import highlight from "rehype-highlight";
import gfm from "remark-gfm";
import { useText } from "../i18n";
import { Link } from "./Link";
import { LongText } from "./LongText";

/** Past this many characters, parsing would hold the window up. */
const LONGEST_PARSED = 60_000;

export function UnloadedImage({ src, alt }: { src?: string; alt?: string }): ReactNode {
  const t = useText();
  return <Link href={src}>{t.common.image(alt || src || "")}</Link>;
}

/** A message's headings are not the page's. */
const Title = ({ children }: { children?: ReactNode }): ReactNode => (
  <p className="title" dir="auto">
    {children}
  </p>
);

const COMPONENTS: Components = {
  a: Link,
  img: UnloadedImage,
  p: ({ children }) => <p dir="auto">{children}</p>,
  pre: ({ children }) => <pre tabIndex={0}>{children}</pre>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Title])),
};
const PLUGINS = [gfm];
let highlighter: ReturnType<typeof highlight> | undefined;
/** The plugin compiles its grammars anew each time that it is attached, which is at every render. */
const HIGHLIGHTING = [() => (highlighter ??= highlight())];

interface Props {
  text: string;
  /** In the place of those that suit a message. */
  components?: Components;
  longest?: number;
}

/** HTML in the text is shown as it was written. */
export const Markdown = memo(function Markdown({ text, components, longest = LONGEST_PARSED }: Props): ReactNode {
  if (text.length > longest) return <LongText text={text} look="prose" />;
  return (
    <div className="markdown">
      <ReactMarkdown
        components={{ ...COMPONENTS, ...components }}
        remarkPlugins={PLUGINS}
        rehypePlugins={text.includes("```") ? HIGHLIGHTING : undefined}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
});

/** The start of a text, without its markup, for a line or two. */
export const Excerpt = memo(function Excerpt({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown allowedElements={["code"]} unwrapDisallowed>
      {text.slice(0, 400)}
    </ReactMarkdown>
  );
});

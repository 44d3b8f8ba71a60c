import { useMemo, useState, type ComponentType, type ReactNode } from "react";
import type { Components } from "react-markdown";
import { LocalLinks, type OpenerOf } from "../../components/Link";
import { Markdown, UnloadedImage } from "../../components/Markdown";
import { useText } from "../../i18n";
import { openFile } from "../route";
import { fileOfLink, folderOf, nameOf } from "./paths";
import { useContent, type Site } from "./requests";

const LONGEST_DOCUMENT = 500_000;

interface Props {
  site: Site;
  path: string;
  text: string;
}

/** As an image, an SVG runs no script and loads nothing. */
const sourceOfSvg = (text: string): string => `data:image/svg+xml,${encodeURIComponent(text)}`;

export const PREVIEWS: [RegExp, ComponentType<Props>][] = [
  [/\.(md|markdown)$/i, Document],
  [/\.svg$/i, Drawing],
];

function Drawing({ path, text }: Props): ReactNode {
  return <Picture name={nameOf(path)} source={sourceOfSvg(text)} />;
}

export function Picture({ name, source }: { name: string; source: string }): ReactNode {
  const t = useText();
  const [isActual, setActual] = useState(false);
  const [size, setSize] = useState("");
  const [broken, setBroken] = useState<string | null>(null);
  if (broken === source) return <p className="empty">{t.browse.brokenImage}</p>;
  return (
    <div className="picture" data-actual={isActual || undefined}>
      <button aria-pressed={isActual} title={t.browse.actualSize} onClick={() => setActual(!isActual)}>
        <img
          src={source}
          alt={name}
          onError={() => setBroken(source)}
          onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
        />
      </button>
      <p className="help">{size}</p>
    </div>
  );
}

/** Its links and images are found from its own folder. Nothing is loaded from the network. */
function Document({ site, path, text }: Props): ReactNode {
  const { openerOf, components } = useMemo(() => {
    const fileOf = (href: string): ReturnType<typeof fileOfLink> => fileOfLink(href, site.folder, folderOf(path));
    const openerOf: OpenerOf = (href) => {
      const file = fileOf(href);
      return file && (() => openFile(site.place, file.path, file.line));
    };
    const components: Components = {
      ...{ h1: "h2", h2: "h3", h3: "h4", h4: "h5", h5: "h6", h6: "h6", p: "p" },
      img: ({ src = "", alt }) => {
        const file = fileOf(src);
        return file ? <OwnImage site={site} path={file.path} alt={alt} /> : <UnloadedImage src={src} alt={alt} />;
      },
    };
    return { openerOf, components };
  }, [site, path]);
  return (
    <article className="document" tabIndex={0} aria-label={path}>
      <LocalLinks value={openerOf}>
        <Markdown text={text} components={components} longest={LONGEST_DOCUMENT} />
      </LocalLinks>
    </article>
  );
}

function OwnImage({ site, path, alt }: { site: Site; path: string; alt?: string }): ReactNode {
  const { data, isPending } = useContent(site, path);
  const body = data?.body;
  if (body?.type === "media" && body.mime.startsWith("image/"))
    return <img src={`data:${body.mime};base64,${body.base64}`} alt={alt ?? ""} />;
  if (body?.type === "text" && /\.svg$/i.test(path)) return <img src={sourceOfSvg(body.text)} alt={alt ?? ""} />;
  return !isPending && <UnloadedImage alt={alt || path} />;
}

/** A PDF with one line on each page. Chinese is set in a font that is not embedded, and so needs a character map. */
export function pdfOf(...lines: string[]): Buffer {
  const latin = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
  const system = "<< /Registry (Adobe) /Ordering (GB1) /Supplement 2 >>";
  const descriptor = "<< /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >>";
  const glyphs = `<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /CIDSystemInfo ${system} /FontDescriptor ${descriptor} >>`;
  const chinese = `<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [${glyphs}] >>`;
  const pages = lines.flatMap((line, place) => {
    const isLatin = /^[ -~]*$/.test(line);
    const codes = (isLatin ? Buffer.from(line) : Buffer.from(line, "utf16le").swap16()).toString("hex");
    const ink = `BT /F 24 Tf 40 120 Td <${codes}> Tj ET`;
    const fonts = `<< /Font << /F ${isLatin ? latin : chinese} >> >>`;
    return [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 200] /Resources ${fonts} /Contents ${4 + 2 * place} 0 R >>`,
      `<< /Length ${ink.length} >>\nstream\n${ink}\nendstream`,
    ];
  });
  const kids = lines.map((_, place) => `${3 + 2 * place} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${lines.length} >>`,
    ...pages,
  ];
  let [body, table] = ["%PDF-1.4\n", `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  objects.forEach((object, place) => {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${place + 1} 0 obj\n${object}\nendobj\n`;
  });
  return Buffer.from(
    `${body}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`,
  );
}

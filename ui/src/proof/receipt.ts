import { ask } from "../api/client";
import type { Receipt } from "../api/generated";
import { complain, copy } from "../components/toast";
import { exportText } from "../item/exporting";

const receiptOf = (item: string): Promise<Receipt> => ask("receipt", { type: "report", item });

export function copyReceipt(item: string): void {
  copy(receiptOf(item).then(({ markdown }) => markdown));
}

export function saveReceipt(item: string, format: "md" | "json"): void {
  receiptOf(item).then((receipt) => {
    const text = format === "md" ? receipt.markdown.trimEnd() : JSON.stringify(receipt, null, 2);
    return exportText(`receipt ${receipt.title}`, text, format);
  }, complain);
}

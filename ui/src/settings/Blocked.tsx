import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { keys, refresh } from "../api/cache";
import { ask } from "../api/client";
import { Button } from "../components/Button";
import { Note } from "../components/feedback";
import { announce, complain } from "../components/toast";
import { useText } from "../i18n";

/** Offers to resume the items that a key or a setting stopped. */
export function Blocked({ count }: { count: number }): ReactNode {
  const t = useText();
  const resumption = useMutation({
    mutationFn: () => ask("listing", { type: "resumeBlocked" }),
    onSuccess: ({ total }) => {
      announce(t.settings.resumed(total));
      void refresh(keys.settings);
    },
    onError: complain,
  });
  const resume = (
    <Button look="primary" isPending={resumption.isPending} onPress={() => resumption.mutate()}>
      {t.settings.resumeAll}
    </Button>
  );
  return (
    count > 0 && (
      <Note tone="warning" aside={resume}>
        {t.settings.blocked(count)}
      </Note>
    )
  );
}

import { BellOff, Check } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { IconButton } from "../core/components/IconButton";
import { Empty, Loaded } from "../core/components/States";
import { useToast } from "../core/components/Toasts";
import { useOperation } from "../core/queries";
import type { Triage } from "../generated/operations";
import { EntryDialog } from "./EntryDialog";

export function ReviewList({ notebook: name }: { notebook: string }): ReactNode {
  const { t } = useTranslation();
  const [run, toast] = [useAction(), useToast()];
  const [open, setOpen] = useState<string>();
  const triage = (item: string, action: Triage): void =>
    run(async () => {
      await call("review_memory", { name, item, action });
      const undo = { label: t("review.undo"), run: () => triage(item, "reopen") };
      toast({ text: t(`review.did_${action}`), action: action === "reopen" ? undefined : undo });
      return undefined;
    });
  return (
    <div className="workbench">
      <Loaded query={useOperation("list_review", { name })}>
        {({ items, total }) =>
          total === 0 ? (
            <Empty title={t("review.empty")} body={t("review.emptyBody")} />
          ) : (
            <>
              <small>{t("review.shown", { shown: items.length, all: total })}</small>
              <ul className="pane review">
                {items.map(({ id, kind, entry, other, detail }) => (
                  <li key={id}>
                    <Button className="link" onPress={() => setOpen(entry)}>
                      <small className="about">
                        <span className="why">{t(`review.${kind}`)}</span>
                        <strong>{entry.split("/").pop()}</strong>
                      </small>
                      <span className="words">{[other, detail].filter(Boolean).join(" · ")}</span>
                    </Button>
                    <IconButton label={t("review.snooze")} onPress={() => triage(id, "snooze")}>
                      <BellOff aria-hidden />
                    </IconButton>
                    <IconButton label={t("common.dismiss")} onPress={() => triage(id, "dismiss")}>
                      <Check aria-hidden />
                    </IconButton>
                  </li>
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
      {open && <EntryDialog notebook={name} entry={open} onClose={() => setOpen(undefined)} />}
    </div>
  );
}

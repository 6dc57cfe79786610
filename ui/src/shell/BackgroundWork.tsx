// The long work that is under way or has stopped. It stands in the sidebar, so that every screen shows it.

import { useQuery } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Button, Dialog, DialogTrigger, Popover } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { joinFacts } from "../core/format";
import type { ListedJob } from "../generated/operations";
import { useModelDownload } from "../settings/ModelDownload";

/** A job of this process tells nobody of its progress, so the list is asked for this often. */
const POLL_MS = 1500;
/** A job with fewer files or entries is over before anyone could cancel it, and would only make the sidebar blink. */
const MIN_SHOWN_TOTAL = 20;

/** One piece of work, with the one thing that can be done about it. */
interface Work {
  key: string;
  title: string;
  detail: string;
  /** From 0 to 1. Work that has stopped has none. */
  share?: number;
  action: { label: string; run: () => void };
}

export function BackgroundWork(): ReactNode {
  const { t } = useTranslation();
  const works = [...useDownloadWork(), ...useJobWorks()];
  if (works.length === 0) return null;
  const isUnderWay = works.some(({ share }) => share !== undefined);
  const label = t(isUnderWay ? "work.underWay" : "work.stopped");
  return (
    <DialogTrigger>
      <Button className="nav-item">
        {isUnderWay ? <LoaderCircle className="spins" aria-hidden /> : <CircleAlert aria-hidden />} <span>{label}</span>
      </Button>
      <Popover className="popover work" placement="end bottom">
        <Dialog aria-label={label}>
          {works.map(({ key, title, detail, share, action }) => (
            <div key={key} className="row">
              <div>
                <strong>{title}</strong>
                <p>{detail}</p>
                {share !== undefined && <progress aria-label={title} value={share} />}
              </div>
              <Button className="button" onPress={action.run}>
                {action.label}
              </Button>
            </div>
          ))}
        </Dialog>
      </Popover>
    </DialogTrigger>
  );
}

function useDownloadWork(): Work[] {
  const { t } = useTranslation();
  const { progress, cancel } = useModelDownload();
  if (!progress) return [];
  const action = { label: t("common.cancel"), run: cancel };
  const detail = t("meaning.downloading", { ...progress });
  return [{ key: "download", title: t("meaning.title"), detail, share: progress.done / progress.all, action }];
}

function useJobWorks(): Work[] {
  const { t } = useTranslation();
  const run = useAction();
  const { data } = useQuery({
    queryKey: ["list_jobs"],
    queryFn: () => call("list_jobs", {}),
    refetchInterval: POLL_MS,
  });
  const hasStopped = ({ state }: ListedJob): boolean => state === "cancelled" || state === "failed";
  // One recording may take an hour.
  const isSlow = ({ kind, total }: ListedJob): boolean => kind === "media" && total > 0;
  const workOf = (job: ListedJob): Work => {
    const { id, kind, notebook, state, done, total, cause } = job;
    const change = (name: "cancel_jobs" | "retry_jobs"): void => run(() => call(name, { id }).then(() => undefined));
    const isStopped = hasStopped(job);
    return {
      key: String(id),
      // The type of `t` allows only keys that exist, so any kind is passed as one that does.
      title: t(`work.${kind}` as "work.indexing", { name: notebook }),
      detail: joinFacts([t(`work.${state}`), total > 0 && t("work.progress", { done, total }), cause]),
      share: isStopped ? undefined : done / total,
      action: {
        label: t(isStopped ? "work.retry" : "common.cancel"),
        run: () => change(isStopped ? "retry_jobs" : "cancel_jobs"),
      },
    };
  };
  return (data?.jobs ?? []).filter((job) => hasStopped(job) || job.total >= MIN_SHOWN_TOTAL || isSlow(job)).map(workOf);
}

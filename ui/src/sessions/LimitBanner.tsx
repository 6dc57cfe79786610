import { Copy, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { IconButton } from "../core/components/IconButton";
import { TwoLines } from "../core/components/TwoLines";
import { useDesktop, useSessions } from "../core/queries";
import { useCopyHandoff } from "../handoff/actions";
import { ContinueIn } from "../handoff/ContinueIn";
import { limitToAnnounce, type Answer } from "./limits";

interface LimitBannerProps {
  mayRead: boolean;
  isHidden: boolean;
  /** The session that is on show needs no banner. */
  shownKey?: string;
}

/** Offers the handoff of a session that has hit its limit, on whichever screen the window opens. */
export function LimitBanner({ mayRead, isHidden, shownKey }: LimitBannerProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const copy = useCopyHandoff();
  const [dismissed, setDismissed] = useState<Answer[]>([]);
  const handedOff = useDesktop()?.handed_off ?? [];
  const session = limitToAnnounce(useSessions(), [...dismissed, ...handedOff], shownKey);
  if (!session || isHidden) return null;
  const { host, id } = session;
  const handoff = { source: { session: { host, id } } };
  const readAndCopy = (): void =>
    run(async () => {
      await call("change_settings", { read_transcripts: true });
      copy(handoff);
      return undefined;
    });
  return (
    <div className="banner" role="status">
      <TwoLines title={t("limit.title", { client: session.client })} detail={session.title ?? session.project ?? ""} />
      <div className="actions">
        <Button className="button primary" onPress={mayRead ? () => copy(handoff) : readAndCopy}>
          <Copy aria-hidden /> {t(mayRead ? "contexts.copy" : "limit.readAndCopy")}
        </Button>
        {mayRead && <ContinueIn handoff={handoff} />}
        <IconButton
          label={t("common.dismiss")}
          onPress={() => setDismissed([...dismissed, { host, id, at: Date.now() }])}
        >
          <X aria-hidden />
        </IconButton>
      </div>
    </div>
  );
}

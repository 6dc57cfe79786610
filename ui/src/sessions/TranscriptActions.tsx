import { useState, type ReactNode } from "react";
import { Button } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call, pausedFailure } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { SavingPrompt } from "../core/components/SavingPrompt";
import { TextBox } from "../core/components/TextBox";
import { useToast } from "../core/components/Toasts";
import type { QuotedPassage, SessionHit } from "../generated/operations";

interface TranscriptActionsProps {
  session: SessionHit;
  /** The passages that a note would begin with. */
  found: QuotedPassage[];
}

/** Resumes a past session, keeps a part of it as a note, or forgets it. */
export function TranscriptActions({ session, found }: TranscriptActionsProps): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [asking, setAsking] = useState<"note" | "forget">();
  const [command, setCommand] = useState<string>();
  const close = (): void => setAsking(undefined);
  const resume = async (): Promise<string | undefined> => {
    const resumed = await call("resume_session", {
      id: session.session,
      host: session.client,
      in_this_terminal: false,
    });
    setCommand(resumed.command ?? undefined);
    return resumed.command ? undefined : t("past.cannotResume");
  };
  const forget = async (): Promise<string> => {
    const { has_copies } = await call("forget_session", { session: session.session });
    return t(has_copies ? "past.didForgetButCopied" : "past.didForget");
  };
  return (
    <div className="toolbar">
      <Button className="button primary" onPress={() => run(resume)}>
        {t("past.resume")}
      </Button>
      <Button className="button" onPress={() => setAsking("note")}>
        {t("past.saveNote")}
      </Button>
      <Button className="button quiet" onPress={() => setAsking("forget")}>
        {t("past.forget")}
      </Button>
      {asking === "note" && <PassageNotePrompt session={session} found={found} onClose={close} />}
      {asking === "forget" && (
        <Prompt
          title={t("past.forgetTitle")}
          confirmLabel={t("past.forget")}
          isDestructive
          onConfirm={() => run(forget)}
          onClose={close}
        >
          <p>{t("past.forgetBody")}</p>
        </Prompt>
      )}
      {command && (
        <Prompt
          title={t("past.resumeTitle")}
          confirmLabel={t("common.dismiss")}
          isNotice
          isWide
          onConfirm={close}
          onClose={() => setCommand(undefined)}
        >
          <code className="words command">{command}</code>
        </Prompt>
      )}
    </div>
  );
}

function PassageNotePrompt({ session, found, onClose }: TranscriptActionsProps & { onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const toast = useToast();
  const [content, setContent] = useState(found.map(({ text }) => text).join("\n"));
  const save = async (): Promise<void> => {
    const saved = await call("remember_from_session", { session: session.session, content });
    if (saved.status === "paused") throw pausedFailure();
    toast({ text: t("past.didSave", { name: saved.name }) });
  };
  return (
    <SavingPrompt title={t("past.saveNote")} canSave={content.trim() !== ""} save={save} onClose={onClose}>
      <TextBox label={t("memory.note")} value={content} onChange={setContent} isLong autoFocus />
    </SavingPrompt>
  );
}

import { useState, type ReactNode } from "react";
import { Button, Input, Label, TextField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { call } from "../backend";
import { useAction } from "../core/actions";
import { Prompt } from "../core/components/Prompt";
import { Row } from "../core/components/Rows";
import type { Status } from "../generated/operations";

/** The product erases nothing without this phrase, which is the same in every language. */
const PHRASE = "ERASE ALL";

interface ClearAllProps {
  /** A damaged database cannot say how much it holds. */
  status?: Status;
  onCleared: () => void;
}

export function ClearAll({ status, onCleared }: ClearAllProps): ReactNode {
  const { t } = useTranslation();
  const [isAsking, setIsAsking] = useState(false);
  return (
    <Row label={t("clear.title")} help={t("clear.help")}>
      <Button className="button warning" onPress={() => setIsAsking(true)}>
        {t("clear.open")}
      </Button>
      {isAsking && <ClearAllPrompt status={status} onCleared={onCleared} onClose={() => setIsAsking(false)} />}
    </Row>
  );
}

function ClearAllPrompt({ status, onCleared, onClose }: ClearAllProps & { onClose: () => void }): ReactNode {
  const { t } = useTranslation();
  const run = useAction();
  const [typed, setTyped] = useState("");
  const confirm = typed.trim().toUpperCase();
  const erase = async (): Promise<string> => {
    const { bytes_remain } = await call("erase_all_memory", { confirm });
    onCleared();
    return t(bytes_remain ? "clear.pending" : "clear.done");
  };
  return (
    <Prompt
      title={t("clear.title")}
      confirmLabel={t("clear.title")}
      isDestructive
      canConfirm={confirm === PHRASE}
      onConfirm={() => run(erase)}
      onClose={onClose}
    >
      {status === undefined ? (
        <p>{t("clear.damaged")}</p>
      ) : (
        <>
          <p>{t("clear.goes")}</p>
          <ul>
            <li>{t("clear.notebooks", { number: status.notebooks })}</li>
            <li>{t("clear.contexts", { number: status.contexts })}</li>
            <li>{t("clear.sessions", { number: status.sessions })}</li>
            <li>{t("clear.statistics")}</li>
          </ul>
          <p>{t("clear.stays")}</p>
        </>
      )}
      <TextField className="field" value={typed} onChange={setTyped} autoComplete="off" autoFocus>
        <Label>{t("clear.type", { phrase: PHRASE })}</Label>
        <Input />
      </TextField>
    </Prompt>
  );
}

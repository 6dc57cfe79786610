import { useState, type ReactNode, type SyntheticEvent } from "react";
import { Button, Dialog, Form, Heading, Modal, ModalOverlay } from "react-aria-components";
import { useTranslation } from "react-i18next";

const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=hidden])";

interface PromptProps {
  title: string;
  confirmLabel: string;
  isDestructive?: boolean;
  isWide?: boolean;
  /** It only tells, so it has no Cancel. */
  isNotice?: boolean;
  /** Confirming does not close it. */
  staysOpen?: boolean;
  canConfirm?: boolean;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A modal question. It is open for as long as it is rendered. Once text is typed, only a button closes it. */
export function Prompt({
  title,
  confirmLabel,
  isDestructive,
  isWide,
  isNotice,
  staysOpen,
  canConfirm = true,
  onConfirm,
  onClose,
  children,
}: PromptProps): ReactNode {
  const { t } = useTranslation();
  const [hasTyping, setHasTyping] = useState(false);
  const [wasEscaped, setWasEscaped] = useState(false);
  const noteTyping = ({ target, currentTarget }: SyntheticEvent): void => {
    const fields = [...currentTarget.querySelectorAll<HTMLInputElement>(TEXT_FIELDS)];
    if (fields.some((field) => field === target)) setHasTyping(fields.some(({ value }) => value !== ""));
  };
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if (!canConfirm) return;
    onConfirm();
    if (!staysOpen) onClose();
  };
  return (
    <ModalOverlay
      className="overlay"
      isOpen
      isDismissable={!staysOpen}
      isKeyboardDismissDisabled={isNotice && staysOpen}
      onOpenChange={hasTyping ? () => setWasEscaped(true) : onClose}
    >
      <Modal className={isWide ? "modal wide" : "modal"}>
        <Dialog role={isDestructive ? "alertdialog" : "dialog"}>
          <Form onSubmit={submit} render={(props) => <form {...props} onInput={noteTyping} />}>
            <Heading slot="title">{title}</Heading>
            {children}
            <div className="actions">
              {wasEscaped && <small role="status">{t("common.typingKept")}</small>}
              {!isNotice && (
                <Button className="button" onPress={onClose}>
                  {t(wasEscaped ? "common.discard" : "common.cancel")}
                </Button>
              )}
              <Button
                className={isDestructive ? "button danger" : "button primary"}
                type="submit"
                isDisabled={!canConfirm}
              >
                {confirmLabel}
              </Button>
            </div>
          </Form>
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

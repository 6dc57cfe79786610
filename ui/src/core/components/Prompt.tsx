import type { ReactNode, SyntheticEvent } from "react";
import { Button, Dialog, Form, Heading, Modal, ModalOverlay } from "react-aria-components";
import { useTranslation } from "react-i18next";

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

/** A modal question. It is open for as long as it is rendered. */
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
      onOpenChange={onClose}
    >
      <Modal className={isWide ? "modal wide" : "modal"}>
        <Dialog role={isDestructive ? "alertdialog" : "dialog"}>
          <Form onSubmit={submit}>
            <Heading slot="title">{title}</Heading>
            {children}
            <div className="actions">
              {!isNotice && (
                <Button className="button" onPress={onClose}>
                  {t("common.cancel")}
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

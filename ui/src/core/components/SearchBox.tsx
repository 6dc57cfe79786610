import { Search } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Input, SearchField } from "react-aria-components";
import { useTranslation } from "react-i18next";
import { useShortcut } from "../shortcuts";

interface SearchBoxProps {
  label?: string;
  value: string;
  onChange: (words: string) => void;
}

/** A search field, which Ctrl+F goes to. */
export function SearchBox({ label, value, onChange }: SearchBoxProps): ReactNode {
  const { t } = useTranslation();
  const hint = label ?? t("contexts.search");
  const input = useRef<HTMLInputElement>(null);
  useShortcut(["F"], () => input.current?.focus());
  return (
    <SearchField className="search" aria-label={hint} value={value} onChange={onChange}>
      <Search aria-hidden />
      <Input ref={input} placeholder={hint} />
    </SearchField>
  );
}

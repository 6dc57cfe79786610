import type { ReactNode } from "react";
import {
  Collection,
  Header,
  ListBox,
  ListBoxItem,
  ListBoxSection,
  ListLayout,
  Virtualizer,
} from "react-aria-components";

export interface Card {
  id: string;
  title: string;
  detail: string;
  /** Cards with the same group id stand together under its title. */
  group: { id: string; title: string };
  mark?: ReactNode;
}

interface CardListProps {
  label: string;
  cards: Card[];
  selectedId: string | undefined;
  onSelect: (id: string) => void;
}

/** A virtualised list of two-line cards, of which one is selected. */
export function CardList({ label, cards, selectedId, onSelect }: CardListProps): ReactNode {
  const groups = new Map<string, { id: string; title: string; cards: Card[] }>();
  for (const card of cards) {
    const group = groups.get(card.group.id) ?? { id: `group ${card.group.id}`, title: card.group.title, cards: [] };
    group.cards.push(card);
    groups.set(card.group.id, group);
  }
  return (
    <Virtualizer layout={ListLayout} layoutOptions={{ rowSize: 56, headingSize: 32, padding: 8 }}>
      <ListBox
        className="cards"
        aria-label={label}
        items={[...groups.values()]}
        selectionMode="single"
        selectionBehavior="replace"
        disallowEmptySelection
        selectedKeys={selectedId === undefined ? [] : [selectedId]}
        onSelectionChange={(keys) => keys !== "all" && keys.forEach((key) => onSelect(String(key)))}
      >
        {(group) => (
          <ListBoxSection>
            <Header className="cards-heading">{group.title}</Header>
            <Collection items={group.cards}>
              {(card) => (
                <ListBoxItem className="card" textValue={card.title}>
                  {card.mark}
                  <TwoLines title={card.title} detail={card.detail} />
                </ListBoxItem>
              )}
            </Collection>
          </ListBoxSection>
        )}
      </ListBox>
    </Virtualizer>
  );
}

export function TwoLines({ title, detail }: { title: string; detail: string }): ReactNode {
  return (
    <span className="two-lines">
      <strong>{title}</strong>
      <small>{detail}</small>
    </span>
  );
}

import type { ReactNode } from "react";
import alert from "../../../../icons/kitten-alert.svg";
import asleep from "../../../../icons/kitten-asleep.svg";
import awake from "../../../../icons/kitten-awake.svg";

const DRAWINGS = { awake, asleep, alert };

export type Mood = keyof typeof DRAWINGS;

export function Kitten({ mood, size }: { mood: Mood; size: number }): ReactNode {
  return <img src={DRAWINGS[mood]} width={size} height={size} alt="" draggable={false} />;
}

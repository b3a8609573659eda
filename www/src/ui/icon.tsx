const CIRCLE = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5z";

/** Strokes on a 16 × 16 grid. */
const PATHS = {
  accepted: `${CIRCLE}M5.25 8.25l2 2l3.5-4`,
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3.25M8 11.6v.05",
  error: "M5.4 1.75h5.2l3.65 3.65v5.2l-3.65 3.65H5.4L1.75 10.6V5.4zM6 6l4 4M10 6l-4 4",
  note: `${CIRCLE}M8 7.5v3.5M8 5.1v.05`,
  clock: `${CIRCLE}M8 4.75V8l2.25 1.5`,
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  equal: "M4 6h8M4 10h8",
  offline: `${CIRCLE}M3.6 12.4l8.8-8.8`,
  check: "M3 8.5l3.25 3.25L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  disk: "M3 4c0-1.1 2.2-2 5-2s5 .9 5 2s-2.2 2-5 2s-5-.9-5-2v8c0 1.1 2.2 2 5 2s5-.9 5-2V4M3 8c0 1.1 2.2 2 5 2s5-.9 5-2",
  leader: "M2.5 12.5l-.75-7.75L5.5 7.5L8 3l2.5 4.5l3.75-2.75l-.75 7.75z",
  member:
    "M8 3a2.25 2.25 0 1 0 0 4.5a2.25 2.25 0 0 0 0-4.5zM3.5 13.25c.4-2 2.1-3.25 4.5-3.25s4.1 1.25 4.5 3.25",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9zM10.25 10.25l3.25 3.25",
  chevron: "M4.5 6.5L8 10l3.5-3.5",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3l-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.25V2.5h-8v8h.75",
  download: "M8 2.5v8M4.75 7.5L8 10.75l3.25-3.25M3 13.5h10",
  link: "M6.75 9.25l2.5-2.5M7 4.5l1.25-1.25a3.18 3.18 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.25 1.25a3.18 3.18 0 0 1-4.5-4.5L4.5 7",
  open: "M2 12.5v-9h4l1.5 2H14v7z",
  stack: "M8 2l6 3l-6 3l-6-3zM2 8l6 3l6-3M2 11l6 3l6-3",
  rename: "M3 13l.6-2.9l7.4-7.4l2.3 2.3l-7.4 7.4zM9.5 4.25l2.25 2.25",
  bin: "M2.75 4.25h10.5M6 4.25V2.5h4v1.75M4 4.25l.6 9.25h6.8l.6-9.25",
  terminal: "M3 4.5L6.5 8L3 11.5M8.5 12H13",
  play: "M5 3l8 5l-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8L6 12.5",
  sun: "M8 5.25a2.75 2.75 0 1 0 0 5.5a2.75 2.75 0 0 0 0-5.5zM8 1.5v1.25M8 13.25v1.25M1.5 8h1.25M13.25 8h1.25M3.4 3.4l.9.9M11.7 11.7l.9.9M3.4 12.6l.9-.9M11.7 4.3l.9-.9",
  moon: "M13.5 9.5A5.75 5.75 0 0 1 6.5 2.5a5.75 5.75 0 1 0 7 7z",
} as const;

export type IconName = keyof typeof PATHS;

/** A decoration: whatever it means is also said in words. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick(): void;
}

/** When disabled it stays focusable, so that pressing it until it runs out does not lose the keyboard's place. */
export function IconButton({ icon, label, disabled = false, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      class="button quiet square"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      <Icon name={icon} />
    </button>
  );
}

import type { ComponentChildren } from "preact";

interface Props {
  number: number;
  title: string;
  children: ComponentChildren;
}

/** One of the numbered things to do on a screen. */
export function Step({ number, title, children }: Props) {
  return (
    <section class="card stack">
      <h2>
        <span class="step">{number}</span> {title}
      </h2>
      {children}
    </section>
  );
}

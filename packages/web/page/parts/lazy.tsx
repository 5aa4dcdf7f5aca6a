import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

interface LazyProps {
  /** In pixels, until it is drawn. */
  height: number;
  isEager?: boolean;
  children: () => ComponentChildren;
}

/** Draws its children once it comes near the screen. */
export function Lazy({ height, isEager, children }: LazyProps): VNode {
  const [isNear, setNear] = useState(false);
  const place = useRef<HTMLDivElement>(null);
  const isDrawn = isNear || isEager;
  useEffect(() => {
    if (isNear || !place.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
      { rootMargin: '800px' },
    );
    observer.observe(place.current);
    return () => observer.disconnect();
  }, [isNear]);
  return (
    <div ref={place} style={{ height: isDrawn ? undefined : height }}>
      {isDrawn && children()}
    </div>
  );
}

export function chunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

interface RowsProps<Item> {
  items: Item[];
  rowHeight: number;
  /** The index of a row that is drawn even when off the screen. */
  keep?: number;
  children: (item: Item) => VNode;
}

const ROWS_AT_ONCE = 40;

/** A list of any length, whose rows are drawn as they come near the screen. */
export const Rows = <Item,>({ items, rowHeight, keep = 0, children }: RowsProps<Item>): VNode => (
  <>
    {chunks(items, ROWS_AT_ONCE).map((some, index) => (
      <Lazy
        key={index}
        height={some.length * rowHeight}
        isEager={index === 0 || index === Math.floor(keep / ROWS_AT_ONCE)}
      >
        {() => some.map(children)}
      </Lazy>
    ))}
  </>
);

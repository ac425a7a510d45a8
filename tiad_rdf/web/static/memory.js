// What one tab remembers from page to page: its history, its warnings, its reviewer's name and unsent words.

import { root } from "./site.js";

export const recalled = (name, storage = sessionStorage) => JSON.parse(storage.getItem(`${name} ${root}`));

export function remember(name, value, storage = sessionStorage) {
  try {
    storage.setItem(`${name} ${root}`, JSON.stringify(value));
  } catch {
    storage.removeItem(`${name} ${root}`); // Too long to outlive this page, and a part of it would mislead.
  }
}

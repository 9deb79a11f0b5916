import type { NamespaceSettings } from '../config/config.ts';
import type { Settings } from '../namespace/settings.ts';

/** What a caller may set for one run. */
export type Overrides = Partial<Pick<NamespaceSettings, 'model' | 'apply' | 'maxCost' | 'via'>>;

export function withOverrides<T extends Settings & Overrides>(base: T, overrides: Overrides): T & Overrides {
  const { model = base.model, apply = base.apply, maxCost = base.maxCost, via = base.via } = overrides;
  // A price belongs to its model: another model at that price would slip under the caps.
  return { ...base, model, apply, maxCost, via, price: model === base.model ? base.price : undefined };
}

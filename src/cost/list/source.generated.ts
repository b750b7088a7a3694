// Written by scripts/update-prices.ts. See LICENSE.
export const SOURCE = {
  "name": "@earendil-works/pi-ai",
  "version": "1.10.0",
  "license": "MIT",
  "date": "2026-12-11"
};

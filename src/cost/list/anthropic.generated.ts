// Written by scripts/update-prices.ts. See LICENSE.
export default `
claude-fable-5	0	10	50	1	12.5	128000
claude-fable-5-1	0	10	50	0.25	12.5	128000
claude-fable-5-2	0	8	40	0.2	10	128000
claude-haiku-4-5	0	1	5	0.1	1.25	64000
claude-haiku-4-5-20251001	0	1	5	0.1	1.25	64000
claude-haiku-5-5	0	0.1	0.5	0.01	0.125	128000
claude-haiku-5-5	100000	0.5	2.5	0.05	0.625	128000
claude-opus-4-5	0	5	25	0.5	6.25	64000
claude-opus-4-5-20251101	0	5	25	0.5	6.25	64000
claude-opus-4-6	0	5	25	0.5	6.25	128000
claude-opus-4-7	0	5	25	0.5	6.25	128000
claude-opus-4-8	0	5	25	0.5	6.25	128000
claude-opus-5	0	5	25	0.5	6.25	128000
claude-opus-5-5	0	4	20	0.2	5	128000
claude-sonnet-4-6	0	3	15	0.3	3.75	128000
claude-sonnet-5	0	2	10	0.2	2.5	128000
claude-sonnet-5-5	0	2	10	0.1	2.5	128000
`;

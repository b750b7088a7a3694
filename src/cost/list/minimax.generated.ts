// Written by scripts/update-prices.ts. See LICENSE.
export default `
minimax-m2.7	0	0.3	1.2	0.06	0.375	131072
minimax-m2.7-highspeed	0	0.6	2.4	0.06	0.375	131072
minimax-m3	0	0.3	1.2	0.06	0.3	524288
minimax-m3	512000	0.6	2.4	0.12	0.6	524288
minimax-m3.1-flash	0	0.15	0.6	0.015	0.15	524288
minimax-m4	0	0.8	3.1	0.05	0.8	262144
`;
